// The C++ half of the library that every tool binds.
#pragma once

#include <string>
#include <vector>

class Scale {
public:
    explicit Scale(int factor);
    ~Scale();
    int apply(int value) const;

private:
    int factor_;
};

int multiply(int a, int b);

int weigh(int value);
int weigh(double value);
int weigh(const Scale &value);

std::string echo(const std::string &text);
double digest_vector(const std::vector<double> &values);
std::vector<double> make_vector(int count);
