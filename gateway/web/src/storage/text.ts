import { formatNumber } from "../messages/formats";
import { defineMessages } from "../messages/language";

function formatSize(megabytes: number): string {
  return megabytes < 1024
    ? `${formatNumber(megabytes)} MB`
    : `${formatNumber(Math.floor(megabytes / 102.4) / 10)} GB`;
}

export const text = defineMessages(
  {
    title: "Disk space",
    enough: (reserve: number) =>
      `New scans are accepted while more than ${formatSize(reserve)} is free.`,
    shortage: "The server is out of disk space",
    remedy: "Ask whoever runs Drollery to free some. You can still search, tag and correct.",
    uploadPaused: "Sending is paused, and continues once there is space. Keep this tab open.",
    workPaused: "New pages and imports wait until there is space.",
    stopSending: "Stop sending",
    notSent: "Not sent: the server is out of disk space.",
    disks: { database: "Database", blobs: "Scans", temporary: "Files being sent" },
    free: (free: number, total: number) => `${formatSize(free)} free of ${formatSize(total)}`,
    full: "Full",
    available: "Has space",
  },
  {
    it: {
      title: "Spazio su disco",
      enough: (reserve) =>
        `Le nuove scansioni sono accettate finché restano liberi più di ${formatSize(reserve)}.`,
      shortage: "Lo spazio su disco del server è esaurito",
      remedy:
        "Chiedi a chi gestisce Drollery di liberarne. Puoi ancora cercare, assegnare tag e correggere.",
      uploadPaused: "L’invio è in pausa e riprende appena c’è spazio. Tieni aperta questa scheda.",
      workPaused: "Le nuove pagine e le importazioni attendono che ci sia spazio.",
      stopSending: "Interrompi l’invio",
      notSent: "Non inviato: lo spazio su disco del server è esaurito.",
      disks: { database: "Database", blobs: "Scansioni", temporary: "File in arrivo" },
      free: (free, total) => `${formatSize(free)} liberi su ${formatSize(total)}`,
      full: "Pieno",
      available: "C’è spazio",
    },
  },
);
