package org.example.library.catalog;

import jakarta.persistence.*;
import jakarta.validation.constraints.*;
import java.math.BigDecimal;
import java.util.*;
import org.example.library.Stored;

@Entity
public class Book extends Stored {
    @NotBlank private String title;
    @Enumerated(EnumType.STRING) private Genre genre;
    @Min(1450) private int published;
    @PositiveOrZero private int copies;
    @Digits(integer = 6, fraction = 2) private BigDecimal price;
    @ManyToOne(fetch = FetchType.LAZY, optional = false) private Publisher publisher;
    @ManyToMany @OrderBy("name") private Set<Subject> subjects = new LinkedHashSet<>();
    @OneToMany(mappedBy = "book", cascade = CascadeType.ALL) @OrderBy("id") private List<Review> reviews = new ArrayList<>();

    public String getTitle() { return title; }
    public Genre getGenre() { return genre; }
    public int getPublished() { return published; }
    public int getCopies() { return copies; }
    public BigDecimal getPrice() { return price; }
    public Publisher getPublisher() { return publisher; }
    public Set<Subject> getSubjects() { return subjects; }
    public List<Review> getReviews() { return reviews; }
    public double getRating() { return reviews.stream().mapToInt(Review::getStars).average().orElse(0); }
}
