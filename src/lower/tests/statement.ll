; int *f(int *p, unsigned long i) { [[D]] { --i; p -= i; } return p + (i + 1); }
@tag0 = private constant [15 x i8] c"__umlaut_tag#0\00"
@tag1 = private constant [15 x i8] c"__umlaut_tag#1\00"

define ptr @f(ptr %p, i64 %i) {
entry:
  %is0 = icmp ne i64 ptrtoint (ptr @tag0 to i64), 0
  call void @llvm.assume(i1 %is0)
  %dec = add i64 %i, -1
  %idx.neg = sub i64 0, %dec
  %add.ptr = getelementptr i32, ptr %p, i64 %idx.neg
  %is1 = icmp ne i64 ptrtoint (ptr @tag1 to i64), 0
  call void @llvm.assume(i1 %is1)
  %add = add i64 %dec, 1
  %add.ptr1 = getelementptr i32, ptr %add.ptr, i64 %add
  ret ptr %add.ptr1
}
