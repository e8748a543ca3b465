package org.example.library.catalog;

import org.example.library.NotFound;
import org.springframework.data.domain.*;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.*;

@Controller
@RequestMapping("/books")
class BookPages {
    private static final int PAGE_SIZE = 8;
    private final Books books;

    BookPages(Books books) { this.books = books; }

    @GetMapping
    String search(@RequestParam(defaultValue = "") String title, @RequestParam(defaultValue = "0") int page, Model model) {
        model.addAttribute("title", title);
        model.addAttribute("books", books.findByTitleContainingIgnoreCase(title, PageRequest.of(page, PAGE_SIZE, Sort.by("title"))));
        return "books/list";
    }

    @GetMapping("/{id}")
    String show(@PathVariable long id, Model model) {
        model.addAttribute("book", books.findById(id).orElseThrow(() -> new NotFound("book", id)));
        return "books/book";
    }
}
