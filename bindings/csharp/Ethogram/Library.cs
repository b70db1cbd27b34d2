#nullable enable
using System;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Definitions of machines, and the callbacks for the externs that they declare.</summary>
    public sealed unsafe partial class Library : IDisposable
    {
        private readonly Handle<EthoLibrary> handle;

        /// <summary>A library with no machines.</summary>
        public Library()
        {
            EthoLibrary* library;
            Scope.Check(Native.etho_library_new(&library));
            handle = new Handle<EthoLibrary>(library);
            OnSpawn(null).OnDespawn(null);
        }

        /// <summary>Frees it. Machines that it linked stay good.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Reads and checks a file and all that it imports, each from beside its importer.</summary>
        public Library AddFile(string path)
        {
            using var scope = new Scope(this);
            Scope.Check(Native.etho_library_add_file(handle.Raw, Scope.Name(path)));
            return this;
        }

        /// <summary>
        /// The same for a text in memory, which diagnostics call by a name. It touches no file. The resolver gives
        /// the text of each import, or null if there is none.
        /// </summary>
        public Library AddText(string name, string text, Func<Import, string?>? resolver = null)
        {
            using var scope = new Scope(this);
            var search = new ImportSearch(resolver);
            uint status = Native.etho_library_add_text(
                handle.Raw, Scope.Name(name), Scope.Bytes(text), resolver == null ? default : handle.Keeper.Resolver(search));
            search.Thrown?.Throw();
            Scope.Check(status);
            return this;
        }

        /// <summary>Adds a built machine, which shares the text's events and can spawn its machines.</summary>
        public Library AddMachine<T>(MachineBuilder<T> machine) where T : class
        {
            using var scope = new Scope(this);
            using Handle<EthoBuilder> builder = machine.Handle;
            handle.Keeper.Include(builder.Keeper);
            Scope.Check(Native.etho_library_add_machine(handle.Raw, builder.Raw));
            return this;
        }

        /// <summary>Binds an extern fn.</summary>
        public Library Function(string name, HostFunction function)
        {
            using var scope = new Scope(this);
            Hook hook = call => call.Return(function(call));
            Scope.Check(Native.etho_library_bind_function(handle.Raw, Scope.Name(name), handle.Keeper.Callback(hook)));
            return this;
        }

        /// <summary>Binds an extern fn that has no result.</summary>
        public Library Procedure(string name, Hook procedure)
        {
            using var scope = new Scope(this);
            Scope.Check(Native.etho_library_bind_function(handle.Raw, Scope.Name(name), handle.Keeper.Callback(procedure)));
            return this;
        }

        /// <summary>Binds an extern action, and what is called if that is cancelled before it ends.</summary>
        public Library Action(string name, HostAction action, Hook? cancel = null)
        {
            using var scope = new Scope(this);
            Scope.Check(Native.etho_library_bind_action(handle.Raw, Scope.Name(name), handle.Keeper.Callback(action, cancel)));
            return this;
        }

        /// <summary>Is called for each new agent of a machine from text, before its first enter.</summary>
        public Library OnSpawn(Hook? hook) => Set(Native.ETHO_HOOK_SPAWN, Attachments.Arrival + hook);

        /// <summary>Is called for each such agent that despawns, after its last exit.</summary>
        public Library OnDespawn(Hook? hook) => Set(Native.ETHO_HOOK_DESPAWN, Attachments.Departure + hook);

        /// <summary>
        /// Is asked for a bool at the start of each agent's turn. One for which it is false is despawned.
        /// </summary>
        public Library ValidWhile(HostFunction isValid) =>
            Set(Native.ETHO_HOOK_VALID_WHILE, call => call.Return(isValid(call)));

        /// <summary>Makes the machines ready to run. It throws with every extern that is unbound.</summary>
        public Machines Link()
        {
            using var scope = new Scope(this);
            EthoMachines* machines;
            Scope.Check(Native.etho_library_link(handle.Raw, &machines));
            return new Machines(machines, handle.Keeper);
        }

        private Library Set(uint kind, Hook? hook)
        {
            using var scope = new Scope(this);
            Scope.Check(Native.etho_library_hook(handle.Raw, kind, handle.Keeper.Callback(hook)));
            return this;
        }
    }
}
