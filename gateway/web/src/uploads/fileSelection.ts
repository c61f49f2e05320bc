export interface FileSelection {
  /** The directory's name, if exactly one directory was dropped. */
  directory: string;
  files: File[];
}

/** The files of a drop, with those in its directories. Call it while the event is being handled. */
export async function readDrop(transfer: DataTransfer): Promise<FileSelection> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const [first] = entries;
  if (!entries.some((entry) => entry.isDirectory))
    return { directory: "", files: [...transfer.files] };
  return {
    directory: first && entries.length === 1 ? first.name : "",
    files: await listFiles(entries),
  };
}

async function listFiles(entries: FileSystemEntry[]): Promise<File[]> {
  const files: File[] = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    if (entry.isDirectory) {
      files.push(...(await listFiles(await listChildren(entry as FileSystemDirectoryEntry))));
    } else {
      files.push(await readFile(entry as FileSystemFileEntry));
    }
  }
  return files;
}

function readFile(entry: FileSystemFileEntry): Promise<File> {
  return new Promise((resolve, reject) => entry.file(resolve, reject));
}

async function listChildren(directory: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = directory.createReader();
  const children: FileSystemEntry[] = [];
  // `readEntries` returns batches, and an empty batch at the end.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => {
      reader.readEntries(resolve, reject);
    });
    if (!batch.length) return children;
    children.push(...batch);
  }
}
