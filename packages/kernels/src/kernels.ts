import { availableParallelism } from 'node:os';
import { mostThreads } from './binary.js';
import { Workspace } from './workspace.js';

export interface Kernels {
  /** The most threads that a job uses, the calling one included. */
  readonly threads: number;
  /**
   * Opens a workspace for arrays of `bytes` in all. Close it when the stage ends.
   * @param advice What the user can do if that is over the limit of 4 GB.
   */
  workspace(bytes: number, advice?: string): Workspace;
  /** Lends such a workspace to `use`, and closes it whatever happens. */
  withWorkspace<Value>(
    bytes: number,
    use: (workspace: Workspace) => Promise<Value>,
    advice?: string,
  ): Promise<Value>;
  /** Closes every workspace that is still open. */
  close(): Promise<void>;
}

export function createKernels(options: { threads?: number; signal?: AbortSignal } = {}): Kernels {
  const threads = Math.min(options.threads ?? availableParallelism(), mostThreads);
  const open = new Set<Workspace>();
  return {
    threads,
    workspace(bytes, advice) {
      const onClose = () => open.delete(workspace);
      const workspace: Workspace = new Workspace(bytes, { threads, signal: options.signal, advice, onClose });
      open.add(workspace);
      return workspace;
    },
    async withWorkspace(bytes, use, advice) {
      const workspace = this.workspace(bytes, advice);
      return use(workspace).finally(() => workspace.close());
    },
    async close() {
      await Promise.all([...open].map((workspace) => workspace.close()));
    },
  };
}
