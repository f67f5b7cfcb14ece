; void f(int *x, int *y) { [[D]] int *p = x; *p = 1; *y = 2; *same(p) = 3; }
@tag0 = private constant [15 x i8] c"__umlaut_tag#0\00"

declare ptr @same(ptr)

define void @f(ptr %x, ptr %y) {
entry:
  %p = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.var.annotation(ptr %p, ptr @tag0, ptr null, i32 1, ptr null)
  store ptr %x, ptr %p
  %0 = load ptr, ptr %p
  store i32 1, ptr %0
  store i32 2, ptr %y
  %call = call ptr @same(ptr noundef %0)
  store i32 3, ptr %call
  call void @llvm.lifetime.end.p0(ptr %p)
  store i32 4, ptr %y
  ret void
}
