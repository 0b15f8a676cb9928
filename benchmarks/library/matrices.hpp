// Functions that do next to nothing, so that passing their arrays is what gets timed.
#pragma once
#include <Eigen/Core>

inline Eigen::Vector3d flip(const Eigen::Vector3d &v) { return -v; }
inline double corner(Eigen::Ref<const Eigen::MatrixXd> a) { return a(0, 1); }
inline void mark(Eigen::Ref<Eigen::MatrixXd> a) { a(0, 0) = 1; }
inline Eigen::MatrixXd ones(long n) { return Eigen::MatrixXd::Ones(n, n); }

struct Strided {
    const double *at;
    long rows, cols, row_step, col_step;
};
inline double last(Strided a) { return a.at[(a.rows - 1) * a.row_step + (a.cols - 1) * a.col_step]; }
