import java.util.Random;
import weka.classifiers.*;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.functions.Logistic;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.datagenerators.classifiers.classification.Agrawal;

/** Cross-validates three classifiers on generated loan applications. Arguments: the labelling function, rows. */
public class Learn {
    public static void main(String[] args) throws Exception {
        var generator = new Agrawal();
        generator.setOptions(new String[] {"-F", args[0], "-n", args[1], "-S", args[0]});
        generator.setDatasetFormat(generator.defineDataFormat());
        Instances data = generator.generateExamples();
        data.setClassIndex(data.numAttributes() - 1);
        for (Classifier classifier : new Classifier[] {new J48(), new NaiveBayes(), new Logistic()}) {
            var evaluation = new Evaluation(data);
            evaluation.crossValidateModel(classifier, data, 5, new Random(1));
            System.out.println(evaluation.toSummaryString() + evaluation.toMatrixString());
        }
    }
}
