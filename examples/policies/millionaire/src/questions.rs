//! What is asked.

pub struct Question {
    pub text: &'static str,
    pub answers: [&'static str; 4],
    pub right: usize,
    pub prize: u32,
}

pub const QUESTIONS: [Question; 3] = [
    Question {
        text: "How many bits are in a byte?",
        answers: ["4", "8", "16", "32"],
        right: 1,
        prize: 100,
    },
    Question {
        text: "Which planet is nearest to the sun?",
        answers: ["Venus", "Mars", "Mercury", "Earth"],
        right: 2,
        prize: 10_000,
    },
    Question {
        text: "Which of these is prime?",
        answers: ["8191", "8193", "8197", "8199"],
        right: 0,
        prize: 1_000_000,
    },
];

impl Question {
    /// With `is_halved`, two wrong answers are left out.
    pub fn show(&self, is_halved: bool) {
        println!("{}", self.text);
        for (at, answer) in self.answers.iter().enumerate() {
            if !is_halved || at % 2 == self.right % 2 {
                println!("  {}: {answer}", at + 1);
            }
        }
    }
}
