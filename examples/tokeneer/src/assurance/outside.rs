//! What is taken on trust from the world outside the program.

orhalt::obligation!(
    "authentic",
    "The result is true only if the holder of the private key signed this very certificate."
);

orhalt::obligation!(
    "true_time",
    "The result is the time in UTC. It never goes back, and keeps the pace of real time."
);

orhalt::obligation!(
    "faithful_devices",
    "An answer is that of the devices to this very request. They report what is so, and have done \
     what they acknowledge."
);
