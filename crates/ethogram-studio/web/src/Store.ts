/** What React subscribes to: it renders again after each `changed`. */
export class Store {
  private readonly listeners = new Set<() => void>();
  private revision = 0;

  changed(): void {
    this.revision++;
    for (const listener of this.listeners) listener();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly snapshot = (): number => this.revision;
}
