import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.MMapDirectory;

/** Indexes the lines of a file in a segment each, merges those in mapped files, and runs queries. */
public class Search {
    public static void main(String[] args) throws Exception {
        try (var analyzer = new EnglishAnalyzer(); var folder = new MMapDirectory(Path.of("out/index"))) {
            try (var writer = new IndexWriter(folder, new IndexWriterConfig(analyzer))) {
                for (String line : Files.readAllLines(Path.of(args[0]))) {
                    writer.addDocument(List.of(new TextField("text", line, Field.Store.YES)));
                    writer.flush();
                }
                writer.forceMerge(1);
            }
            try (var reader = DirectoryReader.open(folder)) {
                var searcher = new IndexSearcher(reader);
                for (String query : Arrays.copyOfRange(args, 1, args.length)) {
                    var hits = new TreeMap<String, Float>();
                    for (ScoreDoc hit : searcher.search(new QueryParser("text", analyzer).parse(query), 10).scoreDocs)
                        hits.put(searcher.doc(hit.doc).get("text"), hit.score);
                    System.out.println(query + ": " + hits);
                }
            }
        }
    }
}
