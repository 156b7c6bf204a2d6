#[orhalt::requires("positive" = |x| *x > 0)]
const fn log(x: u32) -> u32 {
    x.ilog2()
}

const _: u32 = log(0);

fn main() {}
