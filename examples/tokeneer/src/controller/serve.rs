//! Carries out what the station asks of the devices and the store.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Controller;
use crate::devices::Reader;
use crate::documents::{self, Enrolment, Serial};
use crate::station::{Order, Reply, Request};
use crate::storage::Document;

impl Controller {
    pub(super) fn serve(&mut self, request: Request) -> Reply {
        self.try_to_serve(request).unwrap_or_else(Reply::Failed)
    }

    fn try_to_serve(&mut self, request: Request) -> Result<Reply, String> {
        let devices = &mut self.devices;
        Ok(match request {
            Request::Nothing => Reply::Done,
            Request::ReadUserCard => Reply::Card(told(devices.read_card(Reader::User))?.into()),
            Request::ReadAdminCard => Reply::Card(told(devices.read_card(Reader::Admin))?.into()),
            Request::MatchFinger { template, far } => Reply::Finger {
                matches: told(devices.match_finger(&template, far))?,
            },
            Request::WriteUserCard(number, draft) => {
                // Saved first, so that no crash can leave this serial both on a card and to come.
                let next = draft.id.serial.saturating_add(1);
                self.save(Document::Serial, &Serial { next })?;
                let certificate = told(self.key.sign(draft))?;
                told(self.devices.write_card(number, &certificate))?;
                Reply::Done
            }
            Request::ReadEnrolment => Reply::Enrolment(self.read_floppy::<Enrolment>()?.identity),
            Request::ReadSettings => Reply::Settings(self.read_floppy()?),
            Request::WriteArchive => {
                (self.log).start_archive(|archive| told(devices.write_floppy(archive)))?;
                Reply::Done
            }
            Request::CheckArchive => {
                let read = told(devices.read_floppy())?;
                self.log.finish_archive(self.station.now, &read)?;
                Reply::Done
            }
        })
    }

    pub(super) fn obey(&mut self, order: Order) -> Result<(), String> {
        match order {
            Order::FlushFinger => told(self.devices.flush_finger()),
            Order::SaveSettings(settings) => self.save(Document::Settings, &settings),
            Order::SaveEnrolment(identity) => {
                self.save(Document::Enrolment, &Enrolment { identity })
            }
            Order::EraseEnrolment => told(self.store.erase(Document::Enrolment)),
        }
    }

    fn read_floppy<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        documents::parse(&told(self.devices.read_floppy())?)
    }

    fn save(&mut self, document: Document, contents: &impl Serialize) -> Result<(), String> {
        let saved = self.store.save(document, &documents::print(contents)?);
        saved.map_err(|error| format!("{document:?} was not saved: {error}"))
    }
}

/// Puts an error into words for the log.
fn told<T>(result: Result<T, impl ToString>) -> Result<T, String> {
    result.map_err(|error| error.to_string())
}
