; What `--umlaut-check` calls, on a host, for the promises that no single value shows to be false.

; The bytes that one load or store of the source has touched: `size` of them at `first`, and after each `stride` up to
; `last`. An access that does not continue the run starts a new one. So a run holds only what was really touched.
; Its fields are those four in this order, and the place. A run that is all zero is empty.

; Holds an access against the runs from `from` to before `to`, and adds it to the run `own`.
define void @umlaut.check.access(ptr %runs, i64 %own, i64 %from, i64 %to, ptr %pointer, i64 %size, ptr %place, ptr %message) nounwind {
entry:
  %at = ptrtoint ptr %pointer to i64
  %end = add i64 %at, %size
  %is_empty = icmp eq i64 %size, 0
  br i1 %is_empty, label %done, label %search

search:
  %index = phi i64 [ %from, %entry ], [ %next, %search.on ]
  %is_past = icmp eq i64 %index, %to
  br i1 %is_past, label %record, label %compare

compare:
  %next = add i64 %index, 1
  %other.address = getelementptr { i64, i64, i64, i64, ptr }, ptr %runs, i64 %index
  %other = load { i64, i64, i64, i64, ptr }, ptr %other.address
  %other.first = extractvalue { i64, i64, i64, i64, ptr } %other, 0
  %other.last = extractvalue { i64, i64, i64, i64, ptr } %other, 1
  %other.stride = extractvalue { i64, i64, i64, i64, ptr } %other, 2
  %other.size = extractvalue { i64, i64, i64, i64, ptr } %other, 3
  %other.end = add i64 %other.last, %other.size
  %starts_before_end = icmp ult i64 %at, %other.end
  %ends_after_start = icmp ugt i64 %end, %other.first
  %is_within = and i1 %starts_before_end, %ends_after_start
  br i1 %is_within, label %within, label %search.on

within:
  ; The element that starts at or before the access's last byte, and no later than the last.
  %last_byte = sub i64 %end, 1
  %bounded = call i64 @llvm.umin.i64(i64 %last_byte, i64 %other.last)
  %distance = sub i64 %bounded, %other.first
  %divisor = call i64 @llvm.umax.i64(i64 %other.stride, i64 1)
  %beyond = urem i64 %distance, %divisor
  %element = sub i64 %bounded, %beyond
  %element.end = add i64 %element, %other.size
  %clashes = icmp ugt i64 %element.end, %at
  br i1 %clashes, label %broken, label %search.on

search.on:
  br label %search

broken:
  %other.place = extractvalue { i64, i64, i64, i64, ptr } %other, 4
  %byte = call i64 @llvm.umax.i64(i64 %element, i64 %at)
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @umlaut.check.clash, ptr %message, ptr %other.place, ptr %place, i64 %byte)
  call void @abort()
  unreachable

record:
  %run.address = getelementptr { i64, i64, i64, i64, ptr }, ptr %runs, i64 %own
  %run = load { i64, i64, i64, i64, ptr }, ptr %run.address
  %first = extractvalue { i64, i64, i64, i64, ptr } %run, 0
  %last = extractvalue { i64, i64, i64, i64, ptr } %run, 1
  %old_stride = extractvalue { i64, i64, i64, i64, ptr } %run, 2
  %old_size = extractvalue { i64, i64, i64, i64, ptr } %run, 3
  %low = call i64 @llvm.umin.i64(i64 %first, i64 %at)
  %high = call i64 @llvm.umax.i64(i64 %last, i64 %at)
  %down = sub i64 %first, %low
  %up = sub i64 %high, %last
  %step = add i64 %down, %up
  %is_single = icmp eq i64 %first, %last
  %stride = select i1 %is_single, i64 %step, i64 %old_stride
  ; An access between the ends leaves the run as it is.
  %is_inside = icmp eq i64 %step, 0
  %is_next = icmp eq i64 %step, %stride
  %fits = or i1 %is_inside, %is_next
  %is_same_size = icmp eq i64 %size, %old_size
  %continues = and i1 %fits, %is_same_size
  %new_first = select i1 %continues, i64 %low, i64 %at
  %new_last = select i1 %continues, i64 %high, i64 %at
  %with_first = insertvalue { i64, i64, i64, i64, ptr } poison, i64 %new_first, 0
  %with_last = insertvalue { i64, i64, i64, i64, ptr } %with_first, i64 %new_last, 1
  %with_stride = insertvalue { i64, i64, i64, i64, ptr } %with_last, i64 %stride, 2
  %with_size = insertvalue { i64, i64, i64, i64, ptr } %with_stride, i64 %size, 3
  %with_place = insertvalue { i64, i64, i64, i64, ptr } %with_size, ptr %place, 4
  store { i64, i64, i64, i64, ptr } %with_place, ptr %run.address
  br label %done

done:
  ret void
}

; What memory held when it was last seen: its address, the call that saw it, its size, its bits, and the place.
; Static storage is the same object in all calls, which count as call 0.
@umlaut.check.seen = internal thread_local global [61 x { i64, i64, i64, i64, ptr }] zeroinitializer
@umlaut.check.calls = internal thread_local global i64 0

define i64 @umlaut.check.enter() nounwind {
  %old = load i64, ptr @umlaut.check.calls
  %new = add i64 %old, 1
  store i64 %new, ptr @umlaut.check.calls
  ret i64 %new
}

; Notes the value that an invariant load gives, or with no message, the value that a store is about to replace.
define void @umlaut.check.invariant(ptr %pointer, i64 %call, i64 %size, i64 %bits, ptr %place, ptr %message) nounwind {
entry:
  %at = ptrtoint ptr %pointer to i64
  %image = ptrtoint ptr STATIC_START to i64
  %image.end = ptrtoint ptr STATIC_END to i64
  %has_image = icmp ne i64 %image, 0
  %is_after = icmp uge i64 %at, %image
  %is_before = icmp ult i64 %at, %image.end
  %is_between = and i1 %is_after, %is_before
  %is_static = and i1 %has_image, %is_between
  %key = select i1 %is_static, i64 0, i64 %call
  %word = lshr i64 %at, 2
  %index = urem i64 %word, 61
  %slot = getelementptr { i64, i64, i64, i64, ptr }, ptr @umlaut.check.seen, i64 %index
  %old = load { i64, i64, i64, i64, ptr }, ptr %slot
  %old.at = extractvalue { i64, i64, i64, i64, ptr } %old, 0
  %old.key = extractvalue { i64, i64, i64, i64, ptr } %old, 1
  %old.size = extractvalue { i64, i64, i64, i64, ptr } %old, 2
  %old.bits = extractvalue { i64, i64, i64, i64, ptr } %old, 3
  %old.place = extractvalue { i64, i64, i64, i64, ptr } %old, 4
  %is_there = icmp eq i64 %old.at, %at
  %is_then = icmp eq i64 %old.key, %key
  %is_alike = icmp eq i64 %old.size, %size
  %is_there_then = and i1 %is_there, %is_then
  %is_same = and i1 %is_there_then, %is_alike
  br i1 %is_same, label %compare, label %record

compare:
  %differs = icmp ne i64 %old.bits, %bits
  %is_load = icmp ne ptr %message, null
  %is_broken = and i1 %differs, %is_load
  br i1 %is_broken, label %broken, label %done

broken:
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @umlaut.check.change, ptr %message, i64 %at, i64 %old.bits, ptr %old.place, i64 %bits, ptr %place)
  call void @abort()
  unreachable

record:
  %with_at = insertvalue { i64, i64, i64, i64, ptr } zeroinitializer, i64 %at, 0
  %with_key = insertvalue { i64, i64, i64, i64, ptr } %with_at, i64 %key, 1
  %with_size = insertvalue { i64, i64, i64, i64, ptr } %with_key, i64 %size, 2
  %with_bits = insertvalue { i64, i64, i64, i64, ptr } %with_size, i64 %bits, 3
  %with_place = insertvalue { i64, i64, i64, i64, ptr } %with_bits, ptr %place, 4
  store { i64, i64, i64, i64, ptr } %with_place, ptr %slot
  br label %done

done:
  ret void
}

declare i64 @llvm.umin.i64(i64, i64)
declare i64 @llvm.umax.i64(i64, i64)
