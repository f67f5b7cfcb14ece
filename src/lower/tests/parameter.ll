; Big f(Split s, [[D]] int *p), beside an annotation of the user's own.
@tag0 = private constant [15 x i8] c"__umlaut_tag#0\00"
@theirs = private constant [7 x i8] c"theirs\00"

define void @f(ptr sret([4 x i64]) %agg.result, i64 %s.coerce0, i64 %s.coerce1, ptr noundef %p) {
entry:
  %p.addr = alloca ptr
  store ptr %p, ptr %p.addr
  call void @llvm.var.annotation(ptr %p.addr, ptr @theirs, ptr null, i32 1, ptr null)
  call void @llvm.var.annotation(ptr %p.addr, ptr @tag0, ptr null, i32 1, ptr null)
  ret void
}
