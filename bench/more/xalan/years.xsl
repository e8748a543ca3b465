<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/">
    <years pages="{sum(//@pages)}">
      <xsl:for-each select="shelf/book[@pages &gt; 300]">
        <year value="{@year}"><xsl:value-of select="concat(position(), '. ', .)"/></year>
      </xsl:for-each>
    </years>
  </xsl:template>
</xsl:stylesheet>
