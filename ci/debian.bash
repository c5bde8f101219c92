# Downloads from a suite of Debian that this machine does not run, and installs nothing.

# debian_suite SUITE: sets the array `apt` to an apt-get that knows only that suite, has no package
# installed, and keeps its state in the current folder. It uses the mirror that apt uses here, and
# verifies what it fetches against the stock keyring.
debian_suite() {
    local mirror
    # shellcheck disable=SC2016 # $(REPO_URI) is apt's own placeholder
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
    if [[ -z $mirror ]]; then
        echo "apt knows no Debian mirror. Run 'apt-get update' first." >&2
        return 4
    fi
    mkdir -p lists/partial cache/archives/partial parts
    touch status
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/list" -o "Dir::Etc::SourceParts=$PWD/parts"
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::State::status=$PWD/status"
        -o "Dir::State::extended_states=$PWD/marks" -o "Dir::Cache=$PWD/cache"
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true -o Acquire::Retries=3)
    "${apt[@]}" update >&2
}
