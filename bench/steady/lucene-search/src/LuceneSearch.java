import java.io.IOException;
import java.util.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;

/** Indexes generated documents in memory, and runs boolean, phrase and prefix queries on them. */
public class LuceneSearch {
    static final int ROUNDS = 2 * Integer.getInteger("length", 1), DOCUMENTS = 10000, QUERIES = 1000;
    static final Random RANDOM = new Random(17);

    /** Small numbers are the common words. */
    static String word() { return Integer.toString((1 + RANDOM.nextInt(1 << RANDOM.nextInt(16))) * 7919, 36); }

    static Query term() { return new TermQuery(new Term("text", word())); }

    static Query query(int kind) {
        return switch (kind) {
            case 0 -> new BooleanQuery.Builder().add(term(), BooleanClause.Occur.MUST).add(term(), BooleanClause.Occur.MUST).build();
            case 1 -> new BooleanQuery.Builder().add(term(), BooleanClause.Occur.SHOULD).add(term(), BooleanClause.Occur.SHOULD).build();
            case 2 -> new PhraseQuery("text", word(), word());
            default -> new PrefixQuery(new Term("text", word().substring(0, 2)));
        };
    }

    public static void main(String[] args) throws IOException {
        for (int round = 0; round < ROUNDS; round++) {
            Directory directory = new ByteBuffersDirectory();
            try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(new StandardAnalyzer()).setMergeScheduler(new SerialMergeScheduler()))) {
                for (int i = 0; i < DOCUMENTS; i++) {
                    StringJoiner text = new StringJoiner(" ");
                    for (int count = 20 + RANDOM.nextInt(60); count > 0; count--) text.add(word());
                    writer.addDocument(List.of(new TextField("text", text.toString(), Field.Store.YES)));
                }
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                long checksum = 0;
                for (int i = 0; i < QUERIES; i++)
                    for (ScoreDoc hit : searcher.search(query(i % 4), 10).scoreDocs) checksum = checksum * 31 + hit.doc;
                System.out.println("round " + round + ": " + checksum);
            }
        }
    }
}
