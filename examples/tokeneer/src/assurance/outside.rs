//! What is taken on trust from the world outside the program.

orhalt::obligation!(
    "authentic",
    "The result is true only if the holder of the private key signed this very certificate."
);
