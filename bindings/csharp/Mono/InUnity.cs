using System;
using System.IO;
using System.Text;
using UnityEditor.AssetImporters;
using UnityEngine;
using static Ethogram.Tests.Check;
using static Ethogram.Tests.Pawn;

namespace Ethogram.Tests
{
    /// <summary>It writes a folder Assets in the working directory.</summary>
    [Suite]
    internal static class InUnity
    {
        public static void UnitysVectorsGoBothWays()
        {
            using var world = new World();
            Agent agent = world.Spawn(Define().Var("at", new Vector3()).Var("aim", new Vector2(4, 5)).Build(), new Pawn());
            var position = new Vector3(1, 2, 3);
            agent.Set("at", position);
            position = (Vector3)agent.Get("at");
            Equal((position, (Vector2)agent.Get("aim")), (new Vector3(1, 2, 3), new Vector2(4, 5)));
        }

        public static void AnAssetHoldsAllThatItImports()
        {
            Write("Assets/AI/guard.fsm", "import engine\r\nimport \"../parts.fsm\"\r\nmachine Guard { var n = SIZE }");
            Write("Assets/parts.fsm", "import \"AI/guard.fsm\"\nimport \"AI/size.fsm\"", Encoding.Unicode);
            Write("Assets/AI/size.fsm", "const SIZE = 3 // 三");
            AssetImportContext context = Import("Assets/AI/guard.fsm");
            Equal(
                string.Join("; ", context.Calls),
                "add fsm; depend on Assets/parts.fsm; depend on Assets/AI/guard.fsm; depend on Assets/AI/size.fsm");
            FsmAsset guard = (FsmAsset)context.mainObject!, size = (FsmAsset)Import("Assets/AI/size.fsm").mainObject!;
            Directory.Delete("Assets", recursive: true);

            using var world = new World();
            using Machines machines = new Library().AddAsset(guard).Link();
            Equal(world.Spawn(machines["Guard"]).Get("n").AsInt, 3);
            Equal(world.Spawn(new Library().AddAsset(guard).AddAsset(size).Link()["Guard"]).Get("n").AsInt, 3);
        }

        public static void AModuleOfTheGamesIsFoundWhenTheAssetIsAdded()
        {
            Write("Assets/m.fsm", "import tools\nmachine M { var n = SIZE }");
            AssetImportContext context = Import("Assets/m.fsm");
            Equal(string.Join("; ", context.Calls), "add fsm");
            using var library = new Library().AddAsset((FsmAsset)context.mainObject!, _ => "const SIZE = 4");
            Equal(new World().Spawn(library.Link()["M"]).Get("n").AsInt, 4);
        }

        public static void MistakesAreLoggedWithTheirPlace()
        {
            Write("Assets/typo.fsm", "machine M {\n state A { always -> Z } }");
            Contains(Import("Assets/typo.fsm").Calls[1], "Assets/typo.fsm:2");
            Write("Assets/lonely.fsm", "import \"missing.fsm\"");
            Contains(
                string.Join("; ", Import("Assets/lonely.fsm").Calls),
                "add fsm; depend on Assets/missing.fsm; cannot read `Assets/missing.fsm`");
            File.WriteAllBytes("Assets/latin.fsm", new byte[] { 0x2f, 0x2f, 0xe9, 0x0a });
            Equal(string.Join("; ", Import("Assets/latin.fsm").Calls), "`Assets/latin.fsm` is not UTF-8; save the file as UTF-8");
        }

        private static void Write(string path, string text, Encoding? encoding = null)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path)!);
            File.WriteAllText(path, text, encoding ?? Encoding.UTF8);
        }

        private static AssetImportContext Import(string path)
        {
            var context = new AssetImportContext { assetPath = path };
            new FsmImporter().OnImportAsset(context);
            return context;
        }
    }
}
