# For its demangler alone. It is static, so nothing of ours needs a C++ library to run.
CXX_RUNTIME := -lsupc++
LDLIBS += $(CXX_RUNTIME)
