// iostream, containers and an exception from the library.
#include <iostream>
#include <map>
#include <string>

int main() {
  std::map<std::string, int> counts;
  for (std::string word; std::cin >> word;) counts[word]++;
  for (const auto& [word, count] : counts) std::cout << word << '=' << count / 2.0 << std::endl;
  try {
    return counts.at("missing");
  } catch (const std::out_of_range&) {
    std::cerr << "no such word\n";
  }
  return 4;
}
