import java.nio.file.*;
import java.time.*;
import java.util.*;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.dircache.*;
import org.eclipse.jgit.internal.storage.dfs.*;
import org.eclipse.jgit.lib.*;
import org.eclipse.jgit.merge.MergeStrategy;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * Commits a folder's files, edits them on two branches, merges and packs, and prints the log and the difference.
 * The repository is in memory, as JGit sleeps to measure a file system's clock.
 */
public class History {
    private static final InMemoryRepository repository = new InMemoryRepository(new DfsRepositoryDescription("history"));

    public static void main(String[] args) throws Exception {
        var files = new TreeMap<String, String>();
        try (var paths = Files.walk(Path.of(args[0]))) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) files.put(path.toString(), Files.readString(path));
        }
        ObjectId base = commit("Add the sources", tree(files, "", ""));
        ObjectId left = commit("Add headers", tree(files, "// Header\n", ""), base);
        ObjectId right = commit("Add footers", tree(files, "", "// Footer\n"), base);
        var merger = MergeStrategy.RECURSIVE.newMerger(repository, true);
        if (!merger.merge(left, right)) throw new IllegalStateException("a conflict");
        ObjectId merged = commit("Merge", merger.getResultTreeId(), left, right);
        RefUpdate main = repository.updateRef("refs/heads/main");
        main.setNewObjectId(merged);
        main.update();
        new DfsGarbageCollector(repository).pack(null);
        try (var walk = new RevWalk(repository); var diff = new DiffFormatter(System.out)) {
            walk.markStart(walk.parseCommit(merged));
            walk.forEach(commit -> System.out.println(commit.name() + " " + commit.getShortMessage()));
            diff.setRepository(repository);
            diff.format(base, merged);
        }
    }

    private static ObjectId tree(SortedMap<String, String> files, String before, String after) throws Exception {
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            DirCache index = DirCache.newInCore();
            DirCacheBuilder builder = index.builder();
            for (var file : files.entrySet()) {
                var entry = new DirCacheEntry(file.getKey());
                entry.setFileMode(FileMode.REGULAR_FILE);
                entry.setObjectId(inserter.insert(Constants.OBJ_BLOB, Constants.encode(before + file.getValue() + after)));
                builder.add(entry);
            }
            builder.finish();
            ObjectId tree = index.writeTree(inserter);
            inserter.flush();
            return tree;
        }
    }

    private static ObjectId commit(String message, ObjectId tree, ObjectId... parents) throws Exception {
        var author = new PersonIdent("Author", "author@example.org", Instant.EPOCH, ZoneOffset.UTC);
        var commit = new CommitBuilder();
        commit.setTreeId(tree);
        commit.setParentIds(parents);
        commit.setAuthor(author);
        commit.setCommitter(author);
        commit.setMessage(message);
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            ObjectId id = inserter.insert(commit);
            inserter.flush();
            return id;
        }
    }
}
