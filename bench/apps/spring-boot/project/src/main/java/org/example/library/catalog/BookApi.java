package org.example.library.catalog;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/api/books")
class BookApi {
    record Summary(long id, String title, int published, String publisher, BigDecimal price, List<String> subjects) {
        static Summary of(Book book) {
            return new Summary(book.getId(), book.getTitle(), book.getPublished(), book.getPublisher().getName(),
                               book.getPrice(), book.getSubjects().stream().map(Subject::getName).toList());
        }
    }

    private final Books books;

    BookApi(Books books) { this.books = books; }

    @GetMapping
    List<Summary> ofGenre(@RequestParam Genre genre) {
        return books.findByGenreOrderByPublishedDescIdAsc(genre).stream().map(Summary::of).toList();
    }
}
