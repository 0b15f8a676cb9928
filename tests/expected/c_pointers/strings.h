typedef int wchar_t;
typedef unsigned short char16_t;
typedef unsigned char32_t;
const char *narrow(const char *text, const char *const *list);
char *writable(char *text);
const wchar_t *wide(const wchar_t *text, const char16_t *utf16, const char32_t *utf32);
