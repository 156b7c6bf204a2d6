//! Certified binaries: `certify`, and certificates in the report.

#[cfg(all(feature = "certify", target_os = "linux", target_arch = "x86_64"))]
mod certify;
mod report;

#[cfg(not(feature = "certify"))]
#[test]
fn a_build_without_the_feature_says_how_to_get_it() {
    let run = crate::project::Project::empty().run(&["certify", "m", "--policy=p", "--out=o"]);
    run.refuses("--features certify");
}
