; unsigned f(unsigned a) { [[D]] a *= a; return a + 1; }, with a local before the statement and one after it.
@tag0 = private constant [15 x i8] c"__umlaut_tag#0\00"
@tag1 = private constant [15 x i8] c"__umlaut_tag#1\00"

define i32 @f(i32 %a) {
entry:
  %begin = alloca i8
  %end = alloca i8
  call void @llvm.var.annotation(ptr %begin, ptr @tag0, ptr null, i32 1, ptr null)
  %mul = mul i32 %a, %a
  call void @llvm.var.annotation(ptr %end, ptr @tag1, ptr null, i32 1, ptr null)
  %add = add i32 %mul, 1
  ret i32 %add
}
