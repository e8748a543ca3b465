import java.io.File;
import java.nio.file.*;
import java.util.*;
import org.apache.poi.ss.usermodel.*;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/** Turns a CSV file into a workbook with formulas, reads that back and prints its values. */
public class Spreadsheet {
    public static void main(String[] args) throws Exception {
        List<String> lines = Files.readAllLines(Path.of(args[0]));
        try (Workbook book = new XSSFWorkbook(); var out = Files.newOutputStream(Path.of("out/costs.xlsx"))) {
            CellStyle money = book.createCellStyle();
            money.setDataFormat(book.createDataFormat().getFormat("#,##0.00"));
            Sheet sheet = book.createSheet("Costs");
            for (int r = 0; r < lines.size(); r++) {
                Row row = sheet.createRow(r);
                String[] fields = lines.get(r).split(",");
                for (int c = 0; c < fields.length; c++) {
                    if (r == 0 || c == 0) row.createCell(c).setCellValue(fields[c]);
                    else row.createCell(c).setCellValue(Double.parseDouble(fields[c]));
                }
                Cell cost = row.createCell(fields.length);
                cost.setCellFormula(r == 0 ? "SUM(D2:D" + lines.size() + ")" : "ROUND(B%d*C%<d,2)".formatted(r + 1));
                cost.setCellStyle(money);
            }
            book.write(out);
        }
        try (Workbook book = WorkbookFactory.create(new File("out/costs.xlsx"), null, true)) {
            FormulaEvaluator evaluator = book.getCreationHelper().createFormulaEvaluator();
            var formatter = new DataFormatter(Locale.ROOT);
            for (Row row : book.getSheetAt(0)) {
                for (Cell cell : row) System.out.print(formatter.formatCellValue(cell, evaluator) + "\t");
                System.out.println();
            }
        }
    }
}
