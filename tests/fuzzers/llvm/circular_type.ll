define i32 @top(ptr %a) !dbg !3 {
  #dbg_value(ptr %a, !5, !DIExpression(), !DILocation(line: 0, scope: !3))
  ret i32 0
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !DIFile(filename: "none.c", directory: ""))
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "top", type: !DISubroutineType(types: !{!6, !6}), unit: !0)
!5 = !DILocalVariable(name: "a", arg: 1, scope: !3, type: !6)
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "T", baseType: !6)
!7 = !DIBasicType(name: "int", size: 64, encoding: DW_ATE_signed)
!8 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64)
