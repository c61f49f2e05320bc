import { signal } from "@preact/signals";

export interface Notice {
  message: string;
  warning?: boolean;
  undo?: () => Promise<void>;
}

export const notice = signal<Notice>();

export function showNotice(message: string, undo?: () => Promise<void>): void {
  notice.value = { message, undo };
}

export function showWarning(message: string): void {
  notice.value = { message, warning: true };
}

export function dismissNotice(): void {
  notice.value = undefined;
}
