# The profile kit. A target that links vblprof_kit is compiled for profiling.
enable_language(C ASM)

add_library(vblprof_kit STATIC file.c names.c report.c sampler.c stack.c trampolines.s)
target_include_directories(vblprof_kit INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

# The kit runs at every call, so it is optimised even in a debugging build.
target_compile_options(vblprof_kit PRIVATE -O2 INTERFACE -pg -fno-omit-frame-pointer)
