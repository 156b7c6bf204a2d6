//! Tries one `GRANT` on a real PostgreSQL, through `psql`.
//!
//! `GRANT_DATABASE` is a connection string for a superuser, as `scripts/with-postgres` sets it. Each
//! attempt is a transaction that is rolled back, so the server is left as it was.

use std::env;
use std::process::{self, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

const DATABASE: &str = "GRANT_DATABASE";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grantee {
    User(u8),
    Role(u8),
    Public,
}

/// A privilege on a table.
#[derive(Clone, Copy, Debug)]
pub struct Right {
    pub table: u8,
    /// As SQL has it, such as `SELECT` or `ALL`.
    pub privilege: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub grantor: u8,
    pub grantee: Grantee,
    pub wanted: Right,
    /// The user who owns the tables.
    pub owner: u8,
    /// What the owner has granted to the grantor, and whether with the grant option.
    pub held: (Right, bool),
    /// The one role that exists.
    pub role: u8,
}

/// Why there is no server to test, if there is none.
pub fn absence() -> Option<String> {
    let why = env::var("GRANT_DATABASE_ABSENT");
    let why = why.unwrap_or_else(|_| "run them under `scripts/with-postgres`".to_owned());
    (env::var_os(DATABASE).is_none()).then(|| format!("there is no PostgreSQL: {why}"))
}

impl Attempt {
    /// Whether the grantee gets a privilege that was wanted, from this grantor.
    ///
    /// The statement's own outcome does not tell: a grantor who holds a privilege without the grant
    /// option gets only a warning.
    pub fn succeeds(&self) -> bool {
        static ATTEMPTS: AtomicU32 = AtomicU32::new(0);
        // Equal names would make two attempts wait for each other.
        let number = ATTEMPTS.fetch_add(1, Ordering::Relaxed);
        let script = self.script(&format!("grant_{}_{number}", process::id()));
        let database = env::var(DATABASE).expect("there is a server");
        let output = Command::new("psql")
            .args(["--no-psqlrc", "--quiet", "--tuples-only", "--no-align"])
            .args(["--dbname", &database, "--command", &script])
            .stdin(Stdio::null())
            .output()
            .expect("psql starts");
        match String::from_utf8_lossy(&output.stdout).trim() {
            "t" => true,
            "f" => false,
            _ => panic!("{}\n{script}", String::from_utf8_lossy(&output.stderr)),
        }
    }

    fn script(&self, prefix: &str) -> String {
        let user = |number: u8| format!("{prefix}_user{number}");
        let role = |number: u8| format!("{prefix}_role{number}");
        let table = |right: Right| format!("{prefix}.table{}", right.table);
        let (grantor, owner, wanted) = (user(self.grantor), user(self.owner), self.wanted);
        let (grantee, grantee_id) = match self.grantee {
            Grantee::User(number) => (user(number), format!("to_regrole('{}')", user(number))),
            Grantee::Role(number) => (role(number), format!("to_regrole('{}')", role(number))),
            Grantee::Public => ("PUBLIC".to_owned(), "0".to_owned()),
        };
        let users: String = (1..=4)
            .map(|it| format!("CREATE USER {};", user(it)))
            .collect();
        let (held, option) = (
            self.held.0,
            if self.held.1 { "WITH GRANT OPTION" } else { "" },
        );
        let (wanted_table, held_table) = (table(wanted), table(held));
        format!(
            "BEGIN;
             {users}
             CREATE ROLE {existing};
             CREATE SCHEMA {prefix} AUTHORIZATION {owner};
             GRANT USAGE ON SCHEMA {prefix} TO PUBLIC;
             SET LOCAL ROLE {owner};
             CREATE TABLE {wanted_table} ();
             CREATE TABLE IF NOT EXISTS {held_table} ();
             GRANT {held_privilege} ON {held_table} TO {grantor} {option};
             SET LOCAL ROLE {grantor};
             DO $$ BEGIN
                 GRANT {privilege} ON {wanted_table} TO {grantee};
             EXCEPTION WHEN insufficient_privilege OR undefined_object THEN NULL;
             END $$;
             SELECT EXISTS (
                 SELECT FROM pg_class, aclexplode(relacl)
                 WHERE pg_class.oid = '{wanted_table}'::regclass
                     AND grantor = '{grantor}'::regrole AND grantee = {grantee_id}
                     AND '{privilege}' IN ('ALL', privilege_type)
             );
             ROLLBACK;",
            existing = role(self.role),
            held_privilege = held.privilege,
            privilege = wanted.privilege,
        )
    }
}
