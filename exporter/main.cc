#include "cli/command_line.h"

int main(int argc, char** argv) { return vmpulse::cli::RunCommandLine(argc, argv); }
