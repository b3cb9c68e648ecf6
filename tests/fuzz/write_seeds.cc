// Writes a fuzzer's seeds as files.
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "fuzz/seeds.h"

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fputs("usage: write_seeds TARGET TESTS_FOLDER CORPUS_FOLDER\n", stderr);
    return 2;
  }
  const std::filesystem::path corpus = argv[3];
  std::filesystem::create_directories(corpus);
  for (const auto& [name, bytes] : vmpulse::test::SeedsOf(argv[1], argv[2])) {
    std::ofstream file(corpus / name, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << bytes << std::flush;
  }
}
