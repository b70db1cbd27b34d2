// Requests to the studio's server. Their addresses are relative, so they carry its token.

import type { Routes } from "./model";

/** The server's reason, in words for the user. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const CHANGED_ON_DISK = 409;
/** No server answers, or a later one that has another token. */
export const UNREACHABLE = [0, 403];

export async function call<Route extends keyof Routes>(
  route: Route,
  question: Routes[Route]["question"],
): Promise<Routes[Route]["answer"]> {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(question),
  }).catch(() => {
    throw new Refusal("the studio's server has stopped", 0);
  });
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return (await response.json()) as Routes[Route]["answer"];
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
