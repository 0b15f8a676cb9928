#include <filesystem>
#include <string>
#include <string_view>
std::string text(const std::string &in, std::string_view view, std::string &written_back);
std::wstring wide(std::u16string utf16, const std::u32string &utf32);
std::filesystem::path parent(const std::filesystem::path &of);
