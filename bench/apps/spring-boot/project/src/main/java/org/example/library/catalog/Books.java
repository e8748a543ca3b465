package org.example.library.catalog;

import java.util.List;
import org.springframework.data.domain.*;
import org.springframework.data.jpa.repository.*;

public interface Books extends JpaRepository<Book, Long> {
    @EntityGraph(attributePaths = "publisher")
    Page<Book> findByTitleContainingIgnoreCase(String title, Pageable page);

    List<Book> findByGenreOrderByPublishedDescIdAsc(Genre genre);
}
