// Instantiates Eigen's products and two decompositions.
#define EIGEN_DONT_VECTORIZE // Clang's <mm_malloc.h> compiles only as a system header.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/LU>
#include <iostream>

int main() {
  Eigen::MatrixXd a(5, 5);
  for (int i = 0; i < 25; ++i) a(i / 5, i % 5) = i * 7 % 11;
  Eigen::MatrixXd positive = a * a.transpose() + Eigen::MatrixXd::Identity(5, 5);
  Eigen::VectorXd b = Eigen::VectorXd::LinSpaced(5, 1, 5);
  Eigen::VectorXd x = positive.ldlt().solve(b);
  std::cout << x << '\n';
  Eigen::Matrix3f small;
  small << 2, 0, 1, 1, 3, 0, 0, 1, 4;
  std::cout << small.inverse() << '\n' << small.array().square().colwise().sum() << '\n';
}
