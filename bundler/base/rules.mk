# For its demangler. Under its soname it needs no C++ compiler or development package.
CXX_RUNTIME := -l:libstdc++.so.6
LDLIBS += $(CXX_RUNTIME)
