%pair = type { i16, [2 x float] } ; a "comment" (
define zeroext i8 @_ZN3dsp3addIsLi2EEET_S1_(i8 %x, ptr byval(%pair) %p, <2 x i32> %v,
                                           ptr dereferenceable(64) %a) {
  ret i8 %x
}
