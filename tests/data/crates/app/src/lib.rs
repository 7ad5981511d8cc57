pub fn digest(a: u64, b: u64) -> u64 {
    let mut sum = dep::scramble(a);
    dep::fold(&mut sum, b);
    sum
}
