//! Random cards, floppies and lines of text, each with the truth about it.

use fastrand::Rng;
use tokeneer::documents;
use tokeneer::station::{Class, Operation, Period, Policy, Role, Settings, Time};

use crate::rig::{
    ALWAYS, AUTHORITY, BRANCH, DAY, Design, ENROLMENT, Flaw, Floppy, HOUR, MINUTE, Part, SECOND,
    STATION, STRANGER, enrolment_of,
};

/// Every line that is a command. Random text is lower case, so it is none.
pub const COMMANDS: [(&str, Operation); 8] = [
    ("OVERRIDE LOCK", Operation::OverrideLock),
    ("OVERRIDE", Operation::OverrideLock),
    ("ARCHIVE LOG", Operation::ArchiveLog),
    ("ARCHIVE L", Operation::ArchiveLog),
    ("UPDATE CONFIG DATA", Operation::UpdateConfig),
    ("UPDATE CONFIG", Operation::UpdateConfig),
    ("UPDATE\r", Operation::UpdateConfig),
    ("SHUTDOWN", Operation::Shutdown),
];

const ROLES: [Role; 4] = [
    Role::User,
    Role::Guard,
    Role::AuditManager,
    Role::SecurityOfficer,
];
const CLASSES: [Class; 6] = [
    Class::Unmarked,
    Class::Unclassified,
    Class::Restricted,
    Class::Confidential,
    Class::Secret,
    Class::TopSecret,
];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn nonsense(rng: &mut Rng) -> String {
    if rng.bool() {
        let near = [
            "",
            "OVER",
            "OVERRIDE LOCKS",
            "ARCHIVELOG",
            "SHUTDOWN NOW",
            "\u{1b}[2J\"\n",
        ];
        return pick(rng, &near).to_owned();
    }
    let text: String = (0..rng.u32(..100)).map(|_| rng.char(..)).collect();
    text.to_lowercase()
}

pub fn design(rng: &mut Rng, now: Time) -> Design {
    let parts = [
        Part::Identity,
        Part::Privilege,
        Part::Biometric,
        Part::Authorisation,
    ];
    let flaws = [
        Flaw::Missing,
        Flaw::Borrowed,
        Flaw::Forged,
        Flaw::Altered,
        Flaw::WrongIssuer,
    ];
    Design {
        issuer: pick(rng, &[AUTHORITY, BRANCH]),
        role: pick(rng, &ROLES),
        class: pick(rng, &CLASSES),
        far: rng.u32(..2000),
        validity: [(); 3].map(|()| validity(rng, now, 10)),
        grant: (rng.bool()).then(|| {
            (
                validity(rng, now, 2),
                pick(rng, &ROLES),
                pick(rng, &CLASSES),
            )
        }),
        flaw: (rng.u32(..3) == 0).then(|| (pick(rng, &parts), pick(rng, &flaws))),
    }
}

/// One in `odds` begins or ends near now, and may be empty.
fn validity(rng: &mut Rng, now: Time, odds: u32) -> Period {
    if rng.u32(..odds) > 0 {
        return ALWAYS;
    }
    let reach = pick(rng, &[SECOND, MINUTE, HOUR, DAY]);
    Period {
        not_before: Time(now.0 - reach + rng.u64(..reach * 3 / 2)),
        not_after: Time(now.0 + reach - rng.u64(..reach * 3 / 2)),
    }
}

fn settings(rng: &mut Rng) -> Settings {
    let seconds = |rng: &mut Rng| pick(rng, &[0, 1, 1, 2, 2, 3, 3, 5, 10, 200]);
    let time = |rng: &mut Rng, hours| format!("{:02}:{:02}", rng.u32(hours), rng.u32(..60));
    let clearance = rng.usize(..CLASSES.len());
    let threshold = pick(rng, &[0, 25, 500, 2000, 4096, 4096, 4096, 4096]);
    Settings {
        alarm_silent_seconds: seconds(rng),
        latch_unlock_seconds: seconds(rng),
        token_removal_seconds: seconds(rng),
        finger_wait_seconds: seconds(rng),
        enclave_clearance: CLASSES[clearance],
        working_start: time(rng, 0..14),
        working_end: time(rng, 10..24),
        max_auth_duration: pick(rng, &["00:00", "00:01", "02:00", "23:59"]).to_owned(),
        policy: pick(
            rng,
            &[Policy::AllHours, Policy::AllHours, Policy::WorkingHours],
        ),
        minimum_entry_class: pick(rng, &CLASSES[..=clearance]),
        minimum_preserved_log_kib: rng.u32(threshold..=4096),
        log_alarm_threshold_kib: threshold,
        system_far: rng.u32(..2000),
    }
}

pub fn config_floppy(rng: &mut Rng) -> Floppy {
    let mut settings = settings(rng);
    let is_valid = rng.u32(..3) > 0;
    let too_long = pick(rng, &[201, 429_496_730, u32::MAX]);
    match rng.u32(..8) {
        _ if is_valid => {}
        0 => settings.alarm_silent_seconds = too_long,
        1 => settings.latch_unlock_seconds = too_long,
        2 => settings.token_removal_seconds = too_long,
        3 => settings.finger_wait_seconds = too_long,
        4 => settings.working_end = nonsense(rng),
        5 => settings.log_alarm_threshold_kib = pick(rng, &[4097, 1 << 30, u32::MAX]),
        6 => settings.minimum_preserved_log_kib = u32::MAX,
        _ => settings.system_far = u32::MAX,
    }
    Floppy {
        bytes: documents::print(&settings).unwrap(),
        settings: is_valid.then_some(settings),
        ..Floppy::default()
    }
}

pub fn enrolment_floppy(rng: &mut Rng) -> Floppy {
    let (root, station) = ((AUTHORITY, AUTHORITY), (AUTHORITY, STATION));
    let bytes = match rng.u32(..8) {
        0 => enrolment_of(&[root]),
        1 => enrolment_of(&[root, (AUTHORITY, BRANCH), station]),
        2 => enrolment_of(&[root, station, (STRANGER, BRANCH)]),
        3 => ENROLMENT.replacen("issuer 2", "issuer 9", 1).into(),
        _ => ENROLMENT.into(),
    };
    Floppy {
        is_enrolment: bytes == ENROLMENT.as_bytes(),
        bytes,
        ..Floppy::default()
    }
}

/// One that is blank, holds noise, or holds the beginning of a document.
pub fn scrap_floppy(rng: &mut Rng) -> Floppy {
    let mut bytes = match rng.u32(..4) {
        0 => Vec::new(),
        1 => (0..rng.u32(..600)).map(|_| rng.u8(..)).collect(),
        2 => config_floppy(rng).bytes,
        _ => ENROLMENT.into(),
    };
    bytes.truncate(rng.usize(..=bytes.len() / 2));
    Floppy {
        bytes,
        is_worn: rng.u32(..5) == 0,
        ..Floppy::default()
    }
}
