struct Node { Node *next(); const Node &first() const; int &value(); };
const int &numbers(int &out, const double &in, long &&moved);
Node &objects(Node &&moved, Node *&replaced, const Node *looked_at);
void others(int (&row)[3], int (&call)(int), decltype(nullptr) none);
void member(int Node::*field);
char32_t characters(wchar_t wide, char16_t half);
