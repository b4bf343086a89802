; The runtime, as runtime/tiger.h declares it.
@tiger_state = external global %state
@tiger_chars = external constant %chars

declare nonnull i8* @tiger_allocate(i64) cold nounwind
declare noalias nonnull i8* @tiger_new_bytes(i32, i32) nounwind
declare noalias nonnull i8* @tiger_new_ints(i32, i32) nounwind
declare nonnull i8* @tiger_new_pointers(i32, i8*) nounwind
declare void @tiger_remember(i8*, i8**) cold inaccessiblemem_or_argmemonly nounwind
declare void @tiger_put_byte(i32) cold nounwind
declare i32 @tiger_get_byte() cold nounwind
declare void @tiger_print(i8*) nounwind
declare void @tiger_print_int(i32) nounwind
declare void @tiger_print_err(i8*) nounwind
declare void @tiger_flush() nounwind
declare nonnull i8* @tiger_getline() nounwind
declare void @tiger_exit(i32) noreturn nounwind
declare nonnull i8* @tiger_concat(i8*, i8*) nounwind
declare nonnull i8* @tiger_substring(i8*, i32, i32) nounwind
declare i32 @tiger_string_equal(i8*, i8*) argmemonly readonly nounwind
declare i32 @tiger_shortest(i8*, i32, i32) readonly nounwind
declare i32 @tiger_string_compare(i8*, i8*) argmemonly readonly nounwind
declare void @tiger_nil_error(i32, i32) cold noreturn nounwind
declare void @tiger_index_error(i32, i32, i32, i32) cold noreturn nounwind
declare void @tiger_size_error(i32, i32, i32) cold noreturn nounwind
declare void @tiger_division_error(i32, i32) cold noreturn nounwind
declare void @tiger_chr_error(i32, i32, i32) cold noreturn nounwind
declare void @tiger_substring_error(i32, i32) cold noreturn nounwind
declare void @tiger_stack_error() cold noreturn nounwind

; Tiger's functions. Only the calls marked musttail are tail calls: were LLVM to make a loop of
; `1 + f(n)`, endless recursion would not overflow the stack. No frame may jump its guard.
attributes #0 = { nounwind "disable-tail-calls"="true" "probe-stack"="inline-asm" }
; An empty asm that keeps an array where the collector can see it.
attributes #1 = { inaccessiblememonly nounwind willreturn }

; Odds of a branch, and what is known of a length.
!0 = !{!"branch_weights", i32 1, i32 2000}
!1 = !{!"branch_weights", i32 2000, i32 1}
!2 = !{i32 0, i32 -2147483648}
!3 = !{}

; Tiger has no casts, so each of these kinds of memory is apart from all the others.
!4 = !{!"Tiger"}
!5 = !{!"the runtime's", !4, i64 0}
!6 = !{!5, !5, i64 0}
!7 = !{!"tiger_state", !5, i64 0}
!8 = !{!7, !7, i64 0}
!9 = !{!"input and output buffers", !5, i64 0}
!10 = !{!9, !9, i64 0}
!11 = !{!"object header", !4, i64 0}
!12 = !{!11, !11, i64 0}
