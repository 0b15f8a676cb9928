class Dial {
    int value;
public:
    int getLevel() const;
    void setLevel(int level);
    bool isOn() const;
};
