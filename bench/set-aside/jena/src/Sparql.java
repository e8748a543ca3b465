import java.nio.file.*;
import org.apache.jena.query.*;
import org.apache.jena.riot.RDFDataMgr;

/** Answers a SPARQL query. Arguments: a Turtle file, the query's file. */
public class Sparql {
    public static void main(String[] args) throws Exception {
        var data = RDFDataMgr.loadModel(args[0]);
        try (var execution = QueryExecution.model(data).query(Files.readString(Path.of(args[1]))).build()) {
            ResultSetFormatter.out(execution.execSelect());
        }
    }
}
