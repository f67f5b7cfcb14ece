// All of googletest, with a few tests for it to run.
#include <src/gtest-all.cc>

TEST(Strings, Compare) {
  EXPECT_EQ(std::string("ab") + "c", "abc");
  EXPECT_THROW(std::string().at(1), std::out_of_range);
  EXPECT_NONFATAL_FAILURE(EXPECT_EQ(std::string("a\nb"), "a\nc"), "With diff");
}

struct Squares : testing::TestWithParam<int> {};
TEST_P(Squares, AreNear) { EXPECT_NEAR(GetParam() * GetParam(), 4, 5); }
INSTANTIATE_TEST_SUITE_P(Small, Squares, testing::Range(1, 4));

int main(int count, char **arguments) {
  testing::InitGoogleTest(&count, arguments);
  GTEST_FLAG_SET(print_time, false);
  return RUN_ALL_TESTS();
}
