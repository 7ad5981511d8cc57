//! A dependency, whose one file is spelled as the project's is.

#[inline(never)]
pub fn scramble(word: u64) -> u64 {
    word.wrapping_mul(0x9E37_79B9) >> 7
}

#[inline]
pub fn fold(sum: &mut u64, word: u64) {
    let mut rest = word;
    while rest != 0 {
        *sum ^= scramble(rest);
        rest >>= 5;
        *sum ^= scramble(*sum);
        *sum ^= scramble(rest ^ 1);
        *sum ^= scramble(rest ^ 2);
    }
}
