<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/"><titles><xsl:apply-templates select="shelf/book"/></titles></xsl:template>
  <xsl:template match="book"><title><xsl:value-of select="."/></title></xsl:template>
</xsl:stylesheet>
