#include "cli/commands.h"

int main(int argc, char** argv) { return vmpulse::cli::Run(argc, argv); }
